"""From a picture to a level page of ink, rules and phrases."""
