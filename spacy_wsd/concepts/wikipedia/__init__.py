"""Reading dumps: XML, wikitext, titles and Wikidata."""
