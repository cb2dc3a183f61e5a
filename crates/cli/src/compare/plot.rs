//! Plots generated nodes against solution length on a log scale, where a constant branching factor is a straight line.

use std::collections::BTreeMap;

use anyhow::Result;
use indicatif::HumanCount;
use plotters::{element::DashedPathElement, prelude::*};
use tileslide::{Algorithm, Heuristic, Method};

use super::{report::compute_mean, trial::Trial};

const IMAGE_SIZE: (u32, u32) = (900, 560);
const FONT: &str = "sans-serif";

struct Curve {
    method: Method,
    /// Pairs of solution length and mean generated node count.
    points: Vec<(usize, f64)>,
}

pub fn render_svg(trials: &[Trial]) -> Result<String> {
    let curves = build_curves(trials);
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let max_length = points().map(|point| point.0).fold(1, usize::max);
    let max_node_count = points().map(|point| point.1).fold(10.0, f64::max);

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, IMAGE_SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("The work of finding a shortest solution", (FONT, 24))
        .margin(16)
        .margin_right(210)
        .x_label_area_size(48)
        .y_label_area_size(100)
        .build_cartesian_2d(0..max_length + 1, (1.0..2.0 * max_node_count).log_scale())?;
    chart
        .configure_mesh()
        .x_desc("solution length in moves")
        .y_desc("nodes generated (mean)")
        .y_label_formatter(&|&nodes| HumanCount(nodes.round() as u64).to_string())
        .label_style((FONT, 16))
        .bold_line_style(BLACK.mix(0.1))
        .light_line_style(TRANSPARENT)
        .draw()?;
    for (Curve { method, points }, row) in curves.iter().zip(0..) {
        let style = select_color(*method).stroke_width(2);
        // Color encodes the heuristic; dashes distinguish IDA* from A*, and the table from BFS.
        let dash_gap = if matches!(method.algorithm(), Algorithm::Idastar | Algorithm::Table) { 4 } else { 0 };
        if dash_gap == 0 {
            chart.draw_series(LineSeries::new(points.clone(), style))?;
        } else {
            chart.draw_series(DashedLineSeries::new(points.clone(), 7, dash_gap, style))?;
        }
        chart.draw_series(points.iter().map(|&point| Circle::new(point, 2, style.filled())))?;

        // The legend is outside the plot area, so that it overlaps no curve.
        let (x, y) = (IMAGE_SIZE.0 as i32 - 195, 70 + 24 * row);
        area.draw(&DashedPathElement::new([(x, y), (x + 29, y)], 7, dash_gap, style))?;
        area.draw(&Text::new(format_label(*method), (x + 38, y - 6), (FONT, 16)))?;
    }
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

/// One curve per algorithm and heuristic. The index does not affect node counts; weighted A* is suboptimal and omitted.
fn build_curves(trials: &[Trial]) -> Vec<Curve> {
    let build_curve = |trial: &Trial| {
        let mut node_counts_by_length = BTreeMap::<_, Vec<_>>::new();
        for (solution, _) in trial.solutions().filter(|(solution, _)| !solution.moves().is_empty()) {
            let node_count = trial.setup_stats.generated + solution.stats().generated;
            node_counts_by_length.entry(solution.length()).or_default().push(node_count as f64);
        }
        let points = node_counts_by_length
            .into_iter()
            .filter_map(|(length, counts)| Some((length, compute_mean(counts.into_iter())?)));
        Curve { method: trial.method, points: points.collect() }
    };
    let unweighted_trials = trials.iter().filter(|trial| trial.method.weight() == 1.0);
    let mut curves: Vec<_> = unweighted_trials.map(build_curve).filter(|curve| !curve.points.is_empty()).collect();
    curves.dedup_by_key(|curve| format_label(curve.method));
    curves
}

fn format_label(method: Method) -> String {
    match (method.algorithm(), method.heuristic()) {
        (Algorithm::Table, _) => "table, built once".into(),
        (algorithm, Some(heuristic)) => format!("{algorithm} {heuristic}"),
        (algorithm, None) => algorithm.to_string(),
    }
}

/// Uses the colorblind-safe Okabe-Ito palette.
fn select_color(method: Method) -> RGBColor {
    match (method.algorithm(), method.heuristic()) {
        (_, Some(Heuristic::Misplaced)) => RGBColor(213, 94, 0),
        (_, Some(Heuristic::Manhattan)) => RGBColor(230, 159, 0),
        (_, Some(Heuristic::LinearConflict)) => RGBColor(0, 158, 115),
        (_, Some(Heuristic::Pattern)) => RGBColor(0, 114, 178),
        (Algorithm::Bidirectional, None) => RGBColor(204, 121, 167),
        (_, None) => BLACK,
    }
}
