"""Values with letters among their digits, written or spelled: "1EG4-TE5-MK73", "D as in David 4 8 2"."""
