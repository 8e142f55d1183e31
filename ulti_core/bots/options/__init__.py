"""The one way to try options: draw deals that fit a seat's view, play each option on all of them, compare in pairs."""
