"""What each stage of a build writes, cut into pieces."""
