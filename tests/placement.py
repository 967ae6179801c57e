"""What TensorFlow's placer would say of a graph on a GPU, worked out from the list of kernels."""

from opdoc.catalog.ability import can_run
from opdoc.schema.devices import GPU
from opdoc.signature.combinations import settings

# For the process that has TensorFlow. A node is tied to those whose refs or resources it takes.
DESCRIBE = """
def describe(graph):
    def ties(node):
        taken = zip(node.inputs, node._input_types)
        names = [tensor.op.name for tensor, dtype in taken if dtype._is_ref_dtype or dtype == tf.resource]
        return names + [group.decode()[len("loc:@"):] for group in node.colocation_groups()]

    def types(node):
        attrs = node.node_def.attr
        return {name: tf.as_dtype(attrs[name].type).name for name in attrs if attrs[name].type}

    return {
        node.name: dict(op=node.type, types=types(node), device=node.device, ties=ties(node))
        for node in graph.get_operations()
    }
"""


def has_kernel(catalog, node):
    return bool(can_run(catalog.by_name[node["op"]], GPU, node["types"]))


def without_kernel(catalog, nodes, pinned):
    """Those of the pinned nodes, and of all that must share a device with them, that a GPU cannot run."""
    bound, size = set(pinned), 0
    while size < len(bound):
        size = len(bound)
        for name, node in nodes.items():
            if not bound.isdisjoint(group := {name, *node["ties"]}):
                bound |= group
    lacking = (nodes[name] for name in bound if not has_kernel(catalog, nodes[name]))
    return sorted({f"{node['op']} {settings(node['types'])}" for node in lacking})
