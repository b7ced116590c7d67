# Apart, so that the supervisor can schedule without linking a GPU back end.
add_module(schedule SOURCES need.c schedule.c USES advice)
add_module(survey SOURCES survey.c USES schedule probes)
