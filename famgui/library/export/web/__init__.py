"""A web album that needs no server: one page, and the pictures that it shows."""
