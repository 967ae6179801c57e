"""Reading what a TensorFlow registers."""
