"""Which ops TensorFlow's functions and Keras' layers really make."""
