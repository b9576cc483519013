struct program;
void programs_release(struct program *list);
