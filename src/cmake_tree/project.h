/* A configured build tree, with what its cases share in one run. */
#pragma once

#include "cmake_tree/nested.h"
#include "cmake_tree/provenance.h"

struct project {
    struct build_tree tree;
    struct strvec cache; /* see cache_read */
    struct strvec
        choices;        /* those of them that are the user's and not the project's, once history/ has told them apart */
    struct strvec told; /* the warnings that this process has printed, each after its case's name */
    struct nested_set nested;
    struct provenance_memory provenance;
    bool variants_built; /* by the process that started this one, perhaps on another machine */
};

#define AUTO_PROJECT AUTO(project_release) struct project

/* `folder` is the build tree's private one. The project holds pointers into itself: do not copy it. */
bool project_open(const char *folder, struct project *out, struct error *err);
void project_release(struct project *project);
