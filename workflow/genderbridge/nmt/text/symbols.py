"""The ids that every vocabulary starts with."""

SPECIALS = ("</s>", "<unk>", "[FEMALE]", "[MALE]")
EOS, UNKNOWN = 0, 1
TAGS = {"feminine": 2, "masculine": 3}
