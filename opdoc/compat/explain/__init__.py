"""What an error message of TensorFlow means."""
