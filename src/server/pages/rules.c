/* The built-in rules and published evidence, in words. */
#include "server/pages/answers.h"

#include "server/pages/releases.h"
#include "text/text.h"

void write_rule_reason(struct html *html, const struct rule *rule)
{
    html_print(html, "%s", rule->reason);
    if (rule->link)
        html_print(html, " <a href=\"%s\" rel=\"noreferrer\">Source</a>", rule->link);
}

const char *words_rule_versions(const struct rule *rule, struct arena *arena)
{
    const char *from =
        rule->from ? arena_format(arena, " from %s", version_format(rule->from, arena)) : "";
    return rule->below
               ? arena_format(arena, "%s below %s", from, version_format(rule->below, arena))
               : from;
}

static void write_scope(struct html *html, const struct rule *rule)
{
    struct arena *arena = &html->arena;
    const struct key *when = &rule->when;
    const char *parts[] = {
        *when->name ? when->name
                    : text_list(rule->architecture_ids.names, rule->architecture_ids.count, arena),
        when->device ? arena_format(arena, "%04x:%04x", when->vendor, when->device) : "",
        when->api,
        when->os,
        *when->driver ? arena_format(arena, "driver %s", when->driver) : "",
        rule->from || rule->below
            ? arena_format(arena, "versions%s", words_rule_versions(rule, arena))
            : "",
        rule->seen_under ? arena_format(arena, "seen under %s", rule->seen_under) : "",
    };
    size_t count = 0;
    for (size_t i = 0; i < ARRAY_LENGTH(parts); i++)
        if (*parts[i])
            parts[count++] = parts[i];
    html_print(html, "%s", text_list(parts, count, arena));
}

void write_rule(struct html *html, const struct rule *rule)
{
    html_print(html, "<li class=\"card\"><header><h3>%s</h3>", rule->id);
    if (rule->kind == RULE_PUBLISHED)
        html_print(html, "<span class=\"mark doubt\">%s</span>", grade_outlook(rule->grade));
    else
        html_status(html, TRAIT_VIOLATED);
    html_print(html, "</header><small>");
    write_scope(html, rule);
    html_print(html, "</small><p>");
    write_rule_reason(html, rule);
    html_print(html, "<p><small>");
    for (size_t i = 0; i < rule->traits.count; i++) {
        html_print(html, "%s", i ? ", " : "");
        write_trait_link(html, rule->traits.names[i]);
    }
    html_print(html, "</small>\n");
}
