"""genderbridge beside its peers. `make bench` runs it; docs/speed.md has the method."""
