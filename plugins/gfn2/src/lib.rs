//! GFN2-xTB (Bannwarth, Ehlert and Grimme, doi:10.1021/acs.jctc.8b01176) for H to Rn, with
//! analytic gradient. Everything is in atomic units.

mod engine;
mod geometry;
mod integrals;
mod linalg;
mod moments;
mod parameters;
mod scf;
mod settings;
mod system;
mod terms;

use afirhost_sdk::{
    Context, Description, Evaluation, Plugin, Potential, Request, Result, Role, Setting,
};

use engine::Engine;
pub use settings::{Accuracy, Settings};
use system::System;

/// The GFN2-xTB potential. Each SCF starts from the solutions before it.
pub struct Gfn2 {
    settings: Settings,
    engine: Option<Box<Engine>>,
}

impl Gfn2 {
    /// A potential that has seen no molecule yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            engine: None,
        }
    }
}

impl Potential for Gfn2 {
    fn evaluate(&mut self, request: &Request<'_>) -> Result<Evaluation> {
        self.settings.check()?;
        let engine = match &mut self.engine {
            Some(engine) if engine.system.has_atoms(request.atomic_numbers) => engine,
            slot => slot.insert(Box::new(Engine::new(System::new(request.atomic_numbers)?))),
        };
        engine.evaluate(&self.settings, request)
    }

    fn reset(&mut self) {
        if let Some(engine) = &mut self.engine {
            engine.scf.forget();
        }
    }
}

impl Plugin for Gfn2 {
    fn describe() -> Description {
        let defaults = Settings::default();
        let accuracy = "How far the SCF is converged: gradients within 5e-5 or 1e-6 hartree/bohr";
        Description::new(
            "gfn2",
            env!("CARGO_PKG_VERSION"),
            "GFN2-xTB, a fast tight-binding method",
        )
        .role(Role::Potential)
        .elements(1..=86)
        .handles_charge()
        .handles_spin()
        .setting(Setting::choice("accuracy", accuracy, &["default", "tight"]).default("default"))
        .setting(
            Setting::value("electronic_temperature", "Of the Fermi smearing, in kelvin")
                .default(defaults.electronic_temperature),
        )
        .setting(
            Setting::value("max_iterations", "The most SCF cycles in each attempt")
                .default(defaults.max_iterations as i64),
        )
    }

    fn potential(context: &Context) -> Result<Box<dyn Potential>> {
        let settings: Settings = context.settings()?;
        settings.check()?;
        Ok(Box::new(Self::new(settings)))
    }
}

afirhost_sdk::export_plugin!(Gfn2);
