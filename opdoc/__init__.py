"""A reference for TensorFlow's ops."""
