/* The document from which the script starts: the kernels, their launches, and which blob holds what. */
#pragma once

#include "output/html/blobs.h"
#include "output/html/selection.h"

/* Loads detail while there is room, the most wanted first, and fills in the selection's hot line texts. */
json_t *catalog_make(const struct result *result, struct selection *selection, struct blob_store *blobs);
