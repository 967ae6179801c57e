"""Telling a kernel that refuses a call from one that only dislikes its values."""

import re

# A complaint about the dtype itself. Any other error may be a fault of our converted values.
ABOUT_THE_DTYPE = re.compile(
    r"(?i)(unsupported|unhandled|unexpected|invalid|incompatible) (\w+ )?(data ?|d)?type|signature mismatch"
    r"|type\b.* (not |un)(supported|implemented)|not (supported|implemented) for|expected_dtype"
)
ABOUT_THE_ATTR = re.compile(
    r"(?i)only (supports?|implemented)|only \S+ (\w+ )?(format )?(is )?supported|(not|n't) (yet |"
    r"currently )?(support|implement)"
    r"|unsupported|supports? only|requires NHWC"
)
