"""Resizing and colours."""

import colorsys
from collections.abc import Callable
from typing import Any

import numpy as np

from opdoc.examples.references._numerics import gradient
from opdoc.examples.write.cookbook import reference, references


def _by_pixel(convert: Callable[..., Any], images: Any) -> Any:
    return np.apply_along_axis(lambda pixel: convert(*pixel), -1, images)


def _in_hsv(images: Any, change: Callable[..., Any]) -> Any:
    return _by_pixel(lambda *rgb: colorsys.hsv_to_rgb(*change(*colorsys.rgb_to_hsv(*rgb))), images)


def _sampled(images: Any, rows: Any, columns: Any) -> Any:
    """Bilinear interpolation at these coordinates."""

    def weights(places: Any, size: int) -> Any:
        return np.maximum(0, 1 - abs(np.clip(places, 0, size - 1)[:, None] - np.arange(size)))

    return np.einsum(
        "yi,xj,bijc->byxc", weights(rows, images.shape[1]), weights(columns, images.shape[2]), images
    )


def _grid(images: Any, size: Any) -> list[Any]:
    return [np.arange(new) * old / new for old, new in zip(images.shape[1:3], size, strict=True)]


@reference("ResizeBilinear QuantizedResizeBilinear")
def bilinear(images: Any, size: Any) -> Any:
    return _sampled(images, *_grid(images, size))


@reference("ResizeNearestNeighbor")
def nearest(images: Any, size: Any) -> Any:
    return _sampled(images, *map(np.floor, _grid(images, size)))


@reference("CropAndResize")
def crop(image: Any, boxes: Any, box_ind: Any, crop_size: Any) -> Any:
    def places(box: Any, axis: int) -> Any:
        return np.linspace(box[axis], box[axis + 2], crop_size[axis]) * (image.shape[axis + 1] - 1)

    return np.array(
        [_sampled(image, places(box, 0), places(box, 1))[i] for box, i in zip(boxes, box_ind, strict=True)]
    )


@reference("AdjustContrastv2")
def contrast(images: Any, contrast_factor: Any) -> Any:
    mean = images.mean((-3, -2), keepdims=True)
    return (images - mean) * contrast_factor + mean


references(
    {
        "RGBToHSV": lambda images: _by_pixel(colorsys.rgb_to_hsv, images),
        "HSVToRGB": lambda images: _by_pixel(colorsys.hsv_to_rgb, images),
        "AdjustHue": lambda images, delta: _in_hsv(images, lambda h, s, v: ((h + delta) % 1, s, v)),
        "AdjustSaturation": lambda images, scale: _in_hsv(images, lambda h, s, v: (h, min(s * scale, 1), v)),
        "AdjustContrast": lambda images, contrast_factor, min_value, max_value: contrast(
            images, contrast_factor
        ).clip(min_value, max_value),
        "ResizeBilinearGrad": lambda grads, original_image: gradient(
            lambda x: bilinear(x, grads.shape[1:3]), original_image, grads
        ),
        "ResizeNearestNeighborGrad": lambda grads, size: gradient(
            lambda x: nearest(x, grads.shape[1:3]), np.zeros((len(grads), *size, grads.shape[3])), grads
        ),
        "CropAndResizeGradImage": lambda grads, boxes, box_ind, image_size: gradient(
            lambda x: crop(x, boxes, box_ind, grads.shape[1:3]), np.zeros(image_size), grads
        ),
        "CropAndResizeGradBoxes": lambda grads, image, boxes, box_ind: gradient(
            lambda x: crop(image, x, box_ind, grads.shape[1:3]), boxes, grads
        ),
    }
)
