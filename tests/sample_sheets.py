"""Score sheets in the ways that clubs keep them."""

DEALS = [[10, -5, -5], [-5, 10, -5], [-4, -4, 8], [-4, 2, 2]]


def sheet(text):
    """Lines are parted by bars here, to keep each sheet on one line."""
    return text.replace("|", "\n") + "\n"


MIXED = """Klubest
Kör;Felvevő;Bemondás;Eredmény;Kontrázott;Sör;Anna;Béla;Cili;Dani
2026.03.13.
1;anna;Ultimó;bukott;;2;-14;7;7;
2;Béla;betli;;Cili;1;;15;-10;-5
3;?;?;;;3;2;;-1;-1
szünet
4;Dani;ulti;sikerült;;1;-5;-5;;12
5;Zita;ulti;;;2;10;-5;-5;
Összesen;;;;;9;-7;12;-9;6
"""
