"""The method of Dai, Carr, Sigal and Hoiem, "Family Member Identification from Photo Collections"."""
