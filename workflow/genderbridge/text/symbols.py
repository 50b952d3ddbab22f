"""The ids that every vocabulary starts with."""

SPECIALS = ("</s>", "<unk>", "[FEMALE]", "[MALE]")
EOS, UNKNOWN, FEMALE_TAG, MALE_TAG = range(len(SPECIALS))
