import quantkern


def each_tier():
    """Switches to each tier that this CPU runs, and then back."""
    try:
        for tier in quantkern.supported_isas():
            quantkern.set_isa(tier)
            yield tier
    finally:
        quantkern.set_isa(None)
