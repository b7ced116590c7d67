/*
 * Charts of sweeps. A sweep is a trait's series of measurements along one or more axes. The kind of
 * chart is chosen from the shape of the data, and not from the trait's name.
 */
#pragma once

#include "html/html.h"
#include "report/report.h"

/* Two traits of one family with the same unit and leading axis share their charts. A sweep gets
 * lines along each axis that it follows for three points or more, if those lines hold all of its
 * points, and otherwise bars. A lone point gets no chart. */
void html_sweeps(struct html *html, const struct report_adapter *adapter);
