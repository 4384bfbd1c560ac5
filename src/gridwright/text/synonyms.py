"""Headings that mean the same, in the main European languages. They are `folded`."""

_GROUPS = """
    quantity, qty, units, pcs, count, menge, anzahl, stuck, stuckzahl, quantite, qte, cantidad
        , unidades, quantita, qta, quantidade, qtd, aantal, antal, ilosc
    price, unit price, unit cost, rate, preis, einzelpreis, stuckpreis, prix, prix unitaire, precio
        , precio unitario, prezzo, prezzo unitario, preco, prijs, pris, cena
    amount, total, sum, line total, total price, total amount, betrag, gesamt, gesamtpreis, summe
        , montant, importe, importo, totale, bedrag, totaal, belopp, kwota
    revenue, sales, turnover, umsatz, erlos, chiffre d affaires, ventes, ventas, ingresos, ricavi
        , fatturato, vendite, receita, vendas, omzet
    cost, costs, kosten, cout, coste, costo, custo, koszt
    tax, vat, mwst, ust, steuer, tva, iva, btw, moms
    discount, rabatt, remise, descuento, sconto, desconto, korting
    balance, saldo, solde, kontostand
    date, day, datum, tag, jour, fecha, data, dato
    month, monat, mois, mes, mese, maand
    year, jahr, annee, ano, anno, jaar, rok
    description, details, beschreibung, bezeichnung, designation, libelle, descripcion, concepto
        , descrizione, descricao, omschrijving, opis
    product, item, article, produkt, artikel, produit, producto, articulo, prodotto, articolo
        , produto, artigo
    name, nom, nombre, nome, naam, nazwa
    customer, client, kunde, cliente, klant, klient
    supplier, vendor, lieferant, fournisseur, proveedor, fornitore, fornecedor, leverancier
    category, kategorie, categorie, categoria, kategoria
    region, gebiet, regione, regiao, regio
    city, town, stadt, ort, ville, ciudad, citta, cidade, plaats, miasto
    country, land, pays, pais, paese, kraj
    weight, gewicht, poids, peso, waga
    notes, note, remarks, comment, comments, bemerkung, remarque, observaciones, opmerking, uwagi
    number, no, nr, num, #, nummer, numero
"""
_MEANINGS = {
    name.strip(): group.partition(",")[0].strip()
    for group in _GROUPS.replace("\n        ,", ",").strip().splitlines()
    for name in group.split(",")
}


def synonym_of(words: str) -> str | None:
    """The English heading that stands for all like it."""
    return _MEANINGS.get(words)
