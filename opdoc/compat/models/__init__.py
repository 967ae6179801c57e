"""Whether a model will run on a TensorFlow, told from its graph alone."""
