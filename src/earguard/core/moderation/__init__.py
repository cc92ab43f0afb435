"""What a judge or the `moderate` hook is asked, and what their answers mean."""
