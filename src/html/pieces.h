/* The parts of a page about one adapter. None writes its own heading. */
#pragma once

#include "advice/advice.h"
#include "html/html.h"
#include "probes/catalogue.h"

/* A word with a sign and a colour. */
void html_answer(struct html *html, enum answer answer);
void html_status(struct html *html, enum trait_status status);

/* A family's name and summary. Null stands for all the families that the catalogue lacks. */
void html_family(struct html *html, const struct family *family);

/* A number and its unit, which may be null. */
void html_figure(struct html *html, double value, const char *unit);

/* The name of an advice or a trait, which may break after a dot or an underscore. */
void html_name(struct html *html, const char *name);

/* A cell of a table of class "matrix". On a narrow screen a row's cells wrap, each under its
 * heading, so that none is out of sight. One that differs has a bar beside it. */
void html_begin_cell(struct html *html, const char *heading, bool differs);

/* Every advice, as this adapter of the run answers it, with links to the findings. */
void html_advice(struct html *html, const struct report_adapter *adapter, const struct report *run);

/* The ID of the finding about one of an adapter's traits; null if all went well with it. */
const char *html_finding_id(const struct trait *trait, const struct report_adapter *adapter,
                            const struct report *run, struct arena *arena);

/* Tiles of the figures that the catalogue calls headlines. */
void html_headlines(struct html *html, const struct report_adapter *adapter);

/* The progress models from weakest to strongest, then the witness of each that is violated. */
void html_progress_models(struct html *html, const struct report_adapter *adapter,
                          const struct report *run);

/* Every other trait that is violated, inconclusive or an error. */
void html_findings(struct html *html, const struct report_adapter *adapter,
                   const struct report *run);

/* All traits, in a folded table for each family. */
void html_trait_tables(struct html *html, const struct report_adapter *adapter);

/* What the driver calls itself, and what it advertises. */
void html_description(struct html *html, const struct adapter *adapter);
