struct staging;
void staging_destroy(struct staging *self);
