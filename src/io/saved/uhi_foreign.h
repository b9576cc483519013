/* UHI histograms that other programs wrote, which have only what the schema defines. */
#ifndef IO_SAVED_UHI_FOREIGN_H
#define IO_SAVED_UHI_FOREIGN_H

#include "io/saved/uhi_storage.h"

bool uhi_read_foreign(const struct json_t *histogram, result_loader *loader);

/* Gives an axis whose type of label is set the `categories` of a UHI axis. Those of a `boolean`
 * one go without saying, and real numbers are written as text. */
bool uhi_read_categories(const struct json_t *axis, result_loader *loader, uint32_t index);

#endif
