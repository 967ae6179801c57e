"""What any program needs: errors, files, the cache and progress."""
