"""The cheapest way to a proof: write the goal as one sum of products, in exact arithmetic, with no sampling."""
