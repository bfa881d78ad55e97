//! A plugin that nests, fails and panics on request, for the host's tests.
//!
//! Its energy is `stiffness` Σx²/2, plus `drift` for each call since the last reset, plus the
//! energies of its `terms`.
//!
//! Two environment variables stand for trouble from outside, which no setting shows. Each holds the
//! number of a call, counted from 1 over the whole process: `SPRING_HANGS_AT` makes that call print
//! "hanging" to stderr and never return, and `SPRING_BREAKS_AT` makes it and all later ones fail.

use std::sync::atomic::{AtomicU64, Ordering};

use afirhost_sdk::{
    Context, Description, Error, Evaluation, Plugin, Potential, Request, Result, Role, Setting,
};

const FAULTS: &[&str] = &[
    "none",
    "panic_in_create",
    "panic_in_second_call",
    "panic_in_reset",
    "panic_in_drop",
    "refuse",
    "short_gradient",
    "short_charges",
    "nan_energy",
    "infinite_gradient",
];

struct Spring {
    stiffness: f64,
    drift: f64,
    fault: String,
    terms: Vec<Box<dyn Potential>>,
    calls: u32,
    reach: Option<f64>,
    /// The positions of the first call since the last reset.
    anchor: Option<Vec<f64>>,
}

fn meet_outside_trouble() -> Result<()> {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    let call = CALLS.fetch_add(1, Ordering::Relaxed) + 1;
    let stated = |name| std::env::var(name).ok()?.parse::<u64>().ok();
    if stated("SPRING_HANGS_AT") == Some(call) {
        eprintln!("hanging");
        loop {
            std::thread::park();
        }
    }
    if stated("SPRING_BREAKS_AT").is_some_and(|first| call >= first) {
        return Err(Error::drop_path("the licence has expired"));
    }
    Ok(())
}

impl Plugin for Spring {
    fn describe() -> Description {
        Description::new("spring", "1.0.0", "Ties every atom to the origin")
            .role(Role::Potential)
            .elements(1..=10)
            .setting(Setting::value("stiffness", "In hartree/bohr²").default(1.0))
            .setting(Setting::value("drift", "Hartree added per call").default(0.0))
            .setting(Setting::value(
                "reach",
                "Fail once a coordinate has moved this many bohr since the last reset",
            ))
            .setting(Setting::value("report", "Log the context").default(false))
            .setting(Setting::choice("fault", "What goes wrong", FAULTS).default("none"))
            .setting(Setting::plugin("terms", "Potentials to add"))
            .setting(Setting::file("model", "Any file"))
    }

    fn potential(context: &Context) -> Result<Box<dyn Potential>> {
        if context.setting("report")? {
            context.log(&context.cores().to_string());
            context.log(&context.config_folder().to_string_lossy());
            context.log(&context.scratch_folder()?.to_string_lossy());
        }
        let names: Vec<String> = context.optional_setting("terms")?.unwrap_or_default();
        let terms = names.iter().map(|name| context.potential(name));
        let spring = Spring {
            stiffness: context.setting("stiffness")?,
            drift: context.setting("drift")?,
            fault: context.setting("fault")?,
            terms: terms.collect::<Result<_>>()?,
            calls: 0,
            reach: context.optional_setting("reach")?,
            anchor: None,
        };
        spring.panic_if("panic_in_create");
        Ok(Box::new(spring))
    }
}

impl Spring {
    fn panic_if(&self, fault: &str) {
        assert!(self.fault != fault, "asked to {fault}");
    }

    fn check_reach(&mut self, positions: &[f64]) -> Result<()> {
        let Some(reach) = self.reach else {
            return Ok(());
        };
        let anchor = self.anchor.get_or_insert_with(|| positions.to_vec());
        let mut shifts = anchor.iter().zip(positions).map(|(from, to)| to - from);
        match shifts.find(|shift| shift.abs() > reach) {
            Some(shift) => Err(Error::drop_path(format!("{shift:e} bohr is out of reach"))),
            None => Ok(()),
        }
    }
}

impl Potential for Spring {
    fn evaluate(&mut self, request: &Request<'_>) -> Result<Evaluation> {
        meet_outside_trouble()?;
        self.check_reach(request.positions)?;
        let positions = request.positions.iter();
        let squares: f64 = positions.clone().map(|x| x * x).sum();
        let mut result = Evaluation {
            energy: 0.5 * self.stiffness * squares + self.drift * f64::from(self.calls),
            gradient: positions.map(|x| self.stiffness * x).collect(),
            ..Evaluation::default()
        };
        self.calls += 1;
        if self.calls == 2 {
            self.panic_if("panic_in_second_call");
        }
        for term in &mut self.terms {
            let part = term.evaluate(request)?;
            result.energy += part.energy;
            for (sum, slope) in result.gradient.iter_mut().zip(part.gradient) {
                *sum += slope;
            }
        }
        match self.fault.as_str() {
            "refuse" => return Err(Error::refuse_system("asked to refuse")),
            "short_gradient" => result.gradient.truncate(1),
            "short_charges" => result.charges = Some(Vec::new()),
            "nan_energy" => result.energy = f64::NAN,
            "infinite_gradient" => result.gradient[0] = f64::INFINITY,
            _ => {}
        }
        Ok(result)
    }

    fn reset(&mut self) {
        self.panic_if("panic_in_reset");
        self.calls = 0;
        self.anchor = None;
        self.terms.iter_mut().for_each(|term| term.reset());
    }
}

impl Drop for Spring {
    fn drop(&mut self) {
        self.panic_if("panic_in_drop");
    }
}

afirhost_sdk::export_plugin!(Spring);
