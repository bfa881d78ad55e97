//! `afirhost kinetics`: yields, and what they depend on.

mod case;
mod model;
mod reactants;
mod routes;
mod scan;
mod sensitivity;
mod start;
mod yields;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use afirhost_kinetics::{Conditions, Method};
use afirhost_store::{FILE_NAME, Reader};

use self::case::{Case, Finding};
use self::model::Model;
use self::scan::Span;
use self::start::Start;
use crate::args::Common;
use crate::config::{self, KineticsConfig, Settings};
use crate::failure::{Failure, Result};
use crate::output;
use crate::summary::Summary;

/// Analyses one product in one case, and lists at most so many rows.
type Question = fn(&Case<'_>, usize, usize) -> Result<Finding>;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, or a JSON file with free_energies_kj_mol, edges and start
    #[arg(value_name = "RUN|FILE.json")]
    file: PathBuf,
    /// Such as 300, "25 °C" or 250..400 (repeatable) [default: the config's or the run's, else 300 K]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| Span::of_temperatures(text).map_err(|it| it.brief()))]
    temperature: Vec<Span>,
    /// Such as 1e-3, "2 h" or 1ms..1d (repeatable) [default: the config's or the run's, else 1 h]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    #[arg(value_parser = |text: &str| Span::of_times(text).map_err(|it| it.brief()))]
    time: Vec<Span>,
    /// Evenly spaced values in each range [default: round values]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    points: Option<u16>,
    /// exact or rcmc [default: the config's or the run's, else exact]
    #[arg(long, value_parser = |word: &str| config::method(word).map_err(|it| it.brief()))]
    #[arg(conflicts_with = "question")]
    method: Option<Method>,
    /// Begin with a species or an EQ, such as 3, eq12 or 3=0.25 (repeatable) [default: EQ 0, or the file's start]
    #[arg(long, value_name = "WHAT[=AMOUNT]")]
    start: Vec<String>,
    /// Show the dominant routes to each product
    #[arg(long, group = "question")]
    routes: bool,
    /// Show which barriers control each product's yield
    #[arg(long, group = "question")]
    sensitivity: bool,
    /// Rank every species by how much of the product it would yield
    #[arg(long, group = "question", conflicts_with = "start")]
    reactants: bool,
    /// A species' id or structure (repeatable) [default: the main products; with --reactants, the start]
    #[arg(long, value_name = "SPECIES")]
    product: Vec<String>,
    /// The most species, routes or steps to list
    #[arg(long, value_name = "N", default_value = "10")]
    top: NonZeroUsize,
}

impl Args {
    /// The config with this command's flags laid over it, and all the times.
    fn over(&self, mut config: KineticsConfig) -> (KineticsConfig, Vec<f64>) {
        let values = |spans: &[Span], default: Vec<f64>| match spans {
            [] => default,
            _ => spans.iter().flat_map(|it| it.values(self.points)).collect(),
        };
        config.temperatures = values(&self.temperature, config.temperatures);
        let times = values(&self.time, vec![config.time]);
        config.time = times[0];
        config.method = self.method.unwrap_or(config.method);
        (config, times)
    }

    fn question(&self) -> Option<Question> {
        if self.routes {
            Some(routes::find)
        } else if self.sensitivity {
            Some(sensitivity::find)
        } else if self.reactants {
            Some(reactants::find)
        } else {
            None
        }
    }

    /// Whether the yields are asked for as curves.
    fn is_scan(&self) -> bool {
        let mut spans = self.temperature.iter().chain(&self.time);
        self.time.len() > 1 || !self.product.is_empty() || spans.any(Span::is_range)
    }
}

pub fn run(args: &Args, common: &Common) -> Result<()> {
    let is_run = args.file.is_dir() || args.file.ends_with(FILE_NAME);
    let store = is_run.then(|| Reader::open(&args.file)).transpose()?;
    let settings = match &store {
        Some(store) => Settings::read_over(common, store.reporting()?)?,
        None => Settings::read(common)?,
    };
    let (config, times) = args.over(settings.kinetics);
    let model = match &store {
        Some(store) => Model::of_run(&args.file, store, &config)?,
        None => Model::of_file(&args.file)?,
    };
    let start = Start::read(&args.start, &model)?;
    let products = args.product.iter().map(|name| model.species_named(name));
    let products: Vec<_> = products.collect::<Result<_>>()?;
    let mut cases = config.temperatures.iter().flat_map(|&temperature_k| {
        let landscape = std::rc::Rc::new(model.landscape(temperature_k));
        let (model, start) = (&model, &start);
        times.iter().map(move |&time_s| Case {
            model,
            start,
            landscape: landscape.clone(),
            conditions: Conditions {
                temperature_k,
                time_s,
            },
        })
    });
    if let Some(find) = args.question() {
        return answer(args, common, cases, &products, find);
    }
    if common.json {
        return cases.try_for_each(|case| output::line(yields::json(&case, config.method)?));
    }
    match store {
        Some(store) if !args.is_scan() && args.start.is_empty() => {
            output::line(Summary::of_stored(&store, &config)?)
        }
        None if !args.is_scan() => {
            cases.try_for_each(|case| output::line(yields::of_states(&case, config.method)?))
        }
        _ => {
            let curves = yields::Curves::new(cases, config.method)?;
            output::line(curves.table(&model, &start, products, args.top.get()))
        }
    }
}

/// Prints one finding for each product in each case.
fn answer<'a>(
    args: &Args,
    common: &Common,
    cases: impl Iterator<Item = Case<'a>>,
    chosen: &[usize],
    find: Question,
) -> Result<()> {
    let mut gap = None;
    for case in cases {
        let products = match chosen {
            [] if args.reactants => vec![case.model.species_of[case.model.start]],
            [] => case.main_products()?,
            _ => chosen.to_vec(),
        };
        if products.is_empty() {
            output::note(format!("No product forms {}.", case.when()));
        }
        for product in products {
            let finding = find(&case, product, args.top.get())?;
            if common.json {
                output::line(finding.json)?;
            } else {
                output::line(format!("{}{}", gap.unwrap_or(""), finding.table))?;
            }
            gap = Some("\n");
        }
    }
    let fix = "raise --temperature or --time, or name one with --product";
    gap.map(drop)
        .ok_or_else(|| Failure::new("there is no product to analyse").fix(fix))
}
