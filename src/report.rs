//! Self-contained HTML reports, with their plots as inline SVG.

use std::ops::Range;

use anyhow::Result;
use plotters::prelude::*;

use crate::text::{escape_markup, one_line};

const SIZE: (u32, u32) = (560, 380);
const FONT: (&str, u32) = ("sans-serif", 14);
/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:46rem;margin:2rem auto;padding:0 1rem;color:#1d2733}svg{max-width:100%;height:auto}\
    table{border-collapse:collapse;display:block;overflow-x:auto}th,td{padding:.3rem .7rem;border-bottom:1px solid #ccd;text-align:right}th:first-child,td:first-child{text-align:left}";

pub struct Page {
    html: String,
}

pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    Lines,
    Dots,
}

impl Page {
    pub fn new(title: &str) -> Self {
        let title = escape_markup(title);
        Self {
            html: format!(
                "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\"><title>{title}</title><style>{STYLE}</style><h1>{title}</h1>\n"
            ),
        }
    }

    pub fn section(&mut self, heading: &str, text: &str) {
        self.html.push_str(&format!("<h2>{}</h2>\n<p>{}</p>\n", escape_markup(heading), escape_markup(text)));
    }

    /// The first row is the header.
    pub fn table(&mut self, rows: &[Vec<String>]) {
        let row = |(cells, tag): (&Vec<String>, &str)| {
            format!(
                "<tr>{}</tr>\n",
                cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", escape_markup(cell))).collect::<String>()
            )
        };
        self.html.push_str(&format!(
            "<table>{}</table>\n",
            rows.iter().zip(["th"].into_iter().chain(std::iter::repeat("td"))).map(row).collect::<String>()
        ));
    }

    pub fn bars(&mut self, axis: &str, bars: &[(String, f64)]) -> Result<()> {
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, (SIZE.0, 60 + 30 * bars.len() as u32)).into_drawing_area();
            let most = bars.iter().fold(1e-9, |most, (_, value)| value.max(most));
            let mut chart = ChartBuilder::on(&area)
                .margin(8)
                .x_label_area_size(42)
                .y_label_area_size(190)
                .build_cartesian_2d(0.0..most * 1.15, 0.5..bars.len() as f64 + 0.5)?;
            let name = |y: &f64| {
                bars.iter()
                    .rev()
                    .nth((y.round() as usize).wrapping_sub(1))
                    .filter(|_| y.fract() == 0.0)
                    .map_or(String::new(), |(name, _)| one_line(name, 25))
            };
            chart
                .configure_mesh()
                .disable_mesh()
                .label_style(FONT)
                .x_desc(axis)
                .x_labels(6)
                .y_labels(bars.len() + 1)
                .y_label_formatter(&name)
                .draw()?;
            let placed = || bars.iter().rev().zip(1..).map(|((_, value), y)| (*value, f64::from(y)));
            chart.draw_series(
                placed().map(|(value, y)| Rectangle::new([(0.0, y - 0.35), (value, y + 0.35)], COLOURS[0].filled())),
            )?;
            chart.draw_series(
                placed().map(|(value, y)| Text::new(format!(" {value:.1}"), (value + most * 0.01, y + 0.2), FONT)),
            )?;
        }
        self.html.push_str(&svg);
        Ok(())
    }

    pub fn plot(&mut self, axes: [&str; 2], series: &[Series], marks: Marks) -> Result<()> {
        const MOST_POINTS: usize = 600;
        let range = |coordinate: fn(&(f64, f64)) -> f64| -> Range<f64> {
            let (least, most) = series
                .iter()
                .flat_map(|series| &series.points)
                .map(coordinate)
                .fold((f64::MAX, f64::MIN), |(least, most), value| (least.min(value), most.max(value)));
            if least < most { least..most } else { 0.0..most.max(0.0) + 1.0 }
        };
        let mut svg = String::new();
        {
            let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
            let mut chart = ChartBuilder::on(&area)
                .margin(14)
                .x_label_area_size(42)
                .y_label_area_size(56)
                .build_cartesian_2d(range(|point| point.0), range(|point| point.1))?;
            chart
                .configure_mesh()
                .max_light_lines(0)
                .label_style(FONT)
                .x_labels(6)
                .y_labels(6)
                .x_desc(axes[0])
                .y_desc(axes[1])
                .draw()?;
            for (series, &colour) in series.iter().zip(COLOURS.iter().cycle()) {
                let points = series
                    .points
                    .iter()
                    .step_by(series.points.len().div_ceil(MOST_POINTS).max(1))
                    .chain(series.points.last())
                    .copied();
                let drawn = match marks {
                    Marks::Lines => chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?,
                    Marks::Dots => {
                        chart.draw_series(points.map(|point| Circle::new(point, 3, colour.mix(0.7).filled())))?
                    }
                };
                drawn
                    .label(&series.name)
                    .legend(move |(x, y)| Rectangle::new([(x, y - 4), (x + 12, y + 4)], colour.filled()));
            }
            chart
                .configure_series_labels()
                .position(SeriesLabelPosition::LowerRight)
                .background_style(WHITE.mix(0.85))
                .label_font(FONT)
                .draw()?;
        }
        self.html.push_str(&svg);
        Ok(())
    }

    pub fn finish(self) -> String {
        self.html + "</html>\n"
    }
}
