//! The share of changed lines that was read, week by week, as a picture.

use std::collections::BTreeMap;

use jiff::civil::Date;
use jiff::{Timestamp, ToSpan, tz::TimeZone};
use maud::{Markup, html};
use review_coverage::audit::{Audit, Portion};

use super::share;

const WIDTH: f64 = 760.0;
const HEIGHT: f64 = 150.0;
/// Room for the labels, to the left and below.
const MARGIN: f64 = 40.0;
const WIDEST_BAR: f64 = 56.0;
const MOST_LABELS: usize = 8;

/// The changed lines of each week that has any, by its Monday in UTC.
fn by_week(audit: &Audit) -> BTreeMap<Date, Portion> {
    let mut weeks: BTreeMap<Date, Portion> = BTreeMap::new();
    for change in audit.changes.iter().filter(|change| change.lines.all > 0) {
        let day =
            change.at.as_str().parse::<Timestamp>().map(|at| TimeZone::UTC.to_datetime(at).date());
        let monday =
            day.map(|day| day.saturating_sub(day.weekday().to_monday_zero_offset().days()));
        monday.into_iter().for_each(|monday| *weeks.entry(monday).or_default() += change.lines);
    }
    weeks
}

/// A week in which nothing changed leaves a gap.
pub(super) fn chart(audit: &Audit) -> Option<Markup> {
    let weeks = by_week(audit);
    let (first, last) = (*weeks.first_key_value()?.0, *weeks.last_key_value()?.0);
    let position = |monday: Date| f64::from((monday - first).get_days() / 7);
    let step = (WIDTH / (position(last) + 1.0)).min(2.0 * WIDEST_BAR);
    let width = (0.8 * step).min(WIDEST_BAR);
    let middle = |monday: Date| MARGIN + (position(monday) + 0.5) * step;
    let labelled = first.series(1.week()).take_while(|monday| *monday <= last);
    let labelled = labelled.step_by((position(last) as usize + 1).div_ceil(MOST_LABELS));
    let number = |value: f64| format!("{value:.1}");
    Some(html! {
        svg viewBox=(format!("0 -10 {} {}", WIDTH + 2.0 * MARGIN, HEIGHT + MARGIN)) role="img"
            aria-label="The share of changed lines that was read before the merge, by week" {
            @for percent in [0, 50, 100] {
                @let y = number(HEIGHT * f64::from(100 - percent) / 100.0);
                line x1=(MARGIN) x2=(MARGIN + WIDTH) y1=(y) y2=(y) {}
                text x=(MARGIN - 6.0) y=(y) text-anchor="end" dominant-baseline="middle" { (percent) "%" }
            }
            @for (monday, lines) in &weeks {
                @let (x, read) = (number(middle(*monday) - width / 2.0), HEIGHT * lines.read as f64 / lines.all as f64);
                g {
                    title { "Week of " (monday) ": " (share(*lines)) }
                    rect.unread x=(x) y="0" width=(number(width)) height=(number(HEIGHT - read)) {}
                    rect.read x=(x) y=(number(HEIGHT - read)) width=(number(width)) height=(number(read)) {}
                }
            }
            @for monday in labelled {
                text x=(number(middle(monday))) y=(HEIGHT + 20.0) text-anchor="middle" { (monday) }
            }
        }
    })
}
