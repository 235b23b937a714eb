"""What the property games share: the track, cycling decks, ownership, payments, auctions and offers."""
