"""Where ops really work: measuring them on each deployment target, and the results that ship with opdoc."""
