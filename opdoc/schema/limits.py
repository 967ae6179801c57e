"""What one call of an op may take, unless the user says otherwise."""

SECONDS = 30.0
MEGABYTES = 8192
