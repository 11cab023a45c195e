"""`kenzan --self-test`: check this installation against known values, and write a report that can be filed."""
