import os
import signal
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from opdoc.runtime import Handle, OpdocError, OpError, Session
from tests.support import hear_interrupts


@pytest.fixture(scope="module")
def session(installed):
    with Session(timeout=20) as session:
        yield session


def test_values_and_the_device(session):
    result = session.run("MatMul", a=[[1, 2], [3, 4]], b=np.eye(2), transpose_a=True, T="float32")
    assert (result["product"].tolist(), result["product"].dtype) == ([[1, 3], [2, 4]], np.float32)
    assert result.device.endswith("/device:CPU:0")


@pytest.mark.parametrize(
    ("op", "arguments", "expected"),
    [
        ("Sum", {"input": [1, 2], "axis": 0}, 3),
        ("Sum", {"input": [1, 2], "reduction_indices": 0}, 3),
        ("RealDiv", {"x": 1, "y": 4}, 0.25),
        ("Pack", {"values": [[1], [2]]}, [[1], [2]]),
        ("Split", {"axis": 0, "value": [1, 2], "num_split": 2}, [[1], [2]]),
        ("StringUpper", {"input": ["a\0"]}, [b"A\0"]),
        ("Cast", {"x": [1.5], "DstT": "bfloat16"}, [1.5]),
        ("Dequantize", {"input": [255], "min_range": 0, "max_range": 2, "T": "quint8"}, [2]),
        ("AssignAdd", {"ref": [1, 2], "value": [10, 20]}, [11, 22]),
        ("ReadVariableOp", {"resource": [1.5]}, [1.5]),
        ("BatchMatrixInverse", {"input": [[4.0]]}, [[0.25]]),
        ("While", {"input": [1], "cond": "lambda x: x < 100", "body": "lambda x: 3 * x"}, [243]),
        ("Case", {"branch_index": 1, "input": [2], "branches": ["lambda x: x", "lambda x: -x"]}, [-2]),
        ("Identity", {"input": [1, 2**64 - 1]}, [1, 2**64 - 1]),
        ("AccumulateNV2", {"inputs": [1, 2], "shape": []}, 3),
        ("HostConst", {"value": [7]}, [7]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_kind_of_op_runs(session, op, arguments, expected):
    (output,) = session.run(op, **arguments).values()
    assert np.asarray(output).tolist() == expected


def test_a_variable_is_made_assigned_saved_restored_and_read(session, tmp_path):
    first, second = (session.run("VarHandleOp", dtype="float32", shape=[2])["resource"] for _ in range(2))
    session.run("AssignVariableOp", resource=first, value=[1.0, 2.0])
    session.run("AssignAddVariableOp", resource=first, value=[0.5, 0.5])
    where = {"prefix": str(tmp_path / "saved"), "tensor_names": ["v"], "shape_and_slices": [""]}
    session.run(
        "SaveV2", **where, tensors=[session.run("ReadVariableOp", resource=first, dtype="float32")["value"]]
    )
    session.run("AssignVariableOp", resource=first, value=[0.0, 0.0])
    session.run(
        "AssignVariableOp",
        resource=second,
        value=session.run("RestoreV2", **where, dtypes=["float32"])["tensors"][0],
    )
    values = [
        session.run("ReadVariableOp", resource=handle, dtype="float32")["value"].tolist()
        for handle in (first, second)
    ]
    assert values == [[0, 0], [1.5, 2.5]]


def test_using_a_ref_does_not_run_its_op_again(session):
    ref = session.run("VariableV2", shape=[], dtype="int32")["ref"]
    assert (isinstance(ref, Handle), ref.value) == (True, None)
    ref = session.run("Assign", ref=ref, value=1)["output_ref"]
    for _ in range(2):
        ref = session.run("AssignAdd", ref=ref, value=10)["output_ref"]
    assert session.run("Identity", input=ref)["output"] == 21


def test_datasets_and_tensor_arrays_feed_later_calls(session):
    spec = {"output_types": ["int64"], "output_shapes": [[]]}
    numbers = session.run("RangeDataset", start=1, stop=9, step=1, **spec)["handle"]
    doubled = session.run("MapDataset", input_dataset=numbers, f="lambda x: 2 * x")["handle"]
    iterator = session.run("AnonymousIteratorV3", **spec)["handle"]
    session.run("MakeIterator", dataset=doubled, iterator=iterator)
    assert [session.run("IteratorGetNext", iterator=iterator, **spec)["components"][0] for _ in range(2)] == [
        2,
        4,
    ]
    array = session.run("TensorArrayV3", size=1, dtype="int32")["handle"]
    session.run("TensorArrayWriteV3", handle=array, index=0, value=7, flow_in=0)
    assert session.run("TensorArrayReadV3", handle=array, index=0, flow_in=0, dtype="int32")["value"] == 7


def test_an_ops_error_is_one_line_and_the_session_goes_on(session):
    with pytest.raises(OpError, match=r"^Div raised InvalidArgumentError: Integer division by zero\W*$"):
        session.run("Div", x=1, y=0)
    with pytest.raises(
        OpdocError, match=r"no CPU kernel for T = uint8. It has kernels on CPU \(T = bfloat16"
    ):
        session.run("MatMul", a=[[1]], b=[[1]], T="uint8")
    assert session.run("AddV2", x=1, y=2)["z"] == 3


def test_a_kernel_that_an_attr_rules_out_is_explained(session):
    with pytest.raises(OpdocError, match=r"data_format = NCHW\. .* with data_format = NHWC"):
        session.run("DepthToSpace", input=[[[[1.0]]]], block_size=2, data_format="NCHW")


def test_what_an_op_prints_is_passed_on(session, capsys):
    session.run("PrintV2", input="hello")
    assert capsys.readouterr().err == "hello\n"


def test_an_abort_a_hang_and_a_memory_hog_each_cost_one_call(installed):
    with Session(timeout=4, memory_limit=1200) as session:
        queue = session.run("FIFOQueueV2", component_types=["int32"])["handle"]
        failures = [
            ("QueueDequeueV2", {"handle": queue, "component_types": ["int32"]}, "time limit of 4 s"),
            ("Abort", {"error_msg": "on purpose"}, "aborted.*on purpose"),
            ("Fill", {"dims": [1_000_000_000], "value": 1.0}, "memory limit of 1,200 MB"),
        ]
        for op, arguments, cause in failures:
            with pytest.raises(OpError, match=cause):
                session.run(op, **arguments)
            assert session.run("AddV2", x=1, y=2)["z"] == 3
        with pytest.raises(OpdocError, match="worker that has ended"):
            session.run("QueueSizeV2", handle=queue)


def test_placement_on_a_second_cpu_is_strict(installed):
    with Session(device="cpu:1") as session:
        assert session.run("AssignAdd", ref=1.0, value=2.0).device.endswith("CPU:1")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(installed, stop):
    code = """
from opdoc import Session
session = Session()
queue = session.run("FIFOQueueV2", component_types=["int32"])["handle"]
print(flush=True)
session.run("QueueDequeueV2", handle=queue, component_types=["int32"])
"""
    with subprocess.Popen(
        [sys.executable, "-c", code],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=hear_interrupts,
    ) as parent:
        parent.stdout.readline()
        (worker,) = psutil.Process(parent.pid).children()
        parent.send_signal(stop)
    deadline = time.monotonic() + 20
    with pytest.raises(psutil.NoSuchProcess):
        while time.monotonic() < deadline:
            if worker.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(worker.pid)
            time.sleep(0.05)


def test_an_op_runs_on_a_server(installed):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    with pytest.raises(OpdocError, match="Cannot reach"):
        Session(target=f"grpc://{address}").run("NoOp")
    code = f"import tensorflow as tf; s = tf.distribute.Server({{'far': ['{address}']}}); print(); s.join()"
    env = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "2"}
    with subprocess.Popen([sys.executable, "-uc", code], stdout=subprocess.PIPE, env=env) as server:
        try:
            server.stdout.readline()
            with Session(target=f"grpc://{address}") as session:
                handle = session.run("VarHandleOp", dtype="int32", shape=[])["resource"]
                session.run("AssignVariableOp", resource=handle, value=5)
                result = session.run("ReadVariableOp", resource=handle, dtype="int32")
            assert (result["value"], result.device) == (5, "/job:far/replica:0/task:0/device:CPU:0")
        finally:
            server.kill()


def test_closing_during_a_call_stops_it(installed):
    session = Session(imports="json")
    session.run("NoOp")
    threading.Timer(1, session.close).start()
    with pytest.raises(OpError, match="the session was closed"):
        session.run("While", input=[1], cond="lambda x: x > 0", body="lambda x: x")
    with pytest.raises(OpdocError, match="session is closed"):
        session.run("NoOp")
