"""Writes albums out: tagged copies, a web album, or a list of who is in which photo."""
