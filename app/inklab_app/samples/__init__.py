"""The Samples page: the gallery, the review queue and the trash."""
