{"bitstream_pack", "fbb17abbf2d39a84"},
{"bitstream_unpack", "a914232fc077d1d1"},
{"bitstream_max", "beba3f48a1e670db"},
