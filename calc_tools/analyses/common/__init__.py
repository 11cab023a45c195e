"""What several families of analyses share: input checks, strata, rates, judging and the wording of tests."""
