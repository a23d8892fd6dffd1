// It builds in every edition, and in a crate that is `no_std`.
#[allow(warnings, unused)]
mod gate_probe {
    extern crate std;
    use self::std::cell::RefCell;
    use self::std::collections::BTreeSet;
    use self::std::io::Write;
    use self::std::sync::atomic::{AtomicIsize, Ordering};
    use self::std::{env, format, fs, thread, thread_local};

    const UNREAD: isize = -2;
    static MUTANT: AtomicIsize = AtomicIsize::new(UNREAD);

    // Each test has a thread, which is named after it.
    thread_local!(static SEEN: RefCell<BTreeSet<isize>> = RefCell::new(BTreeSet::new()));

    fn record(key: &str, number: isize) {
        let thread = thread::current();
        let name = thread.name().unwrap_or("");
        let line = format!("{{\"{}\": {}, \"name\": {:?}}}\n", key, number, name);
        let path = format!("{}/trace", env::var("GATE_OUT").as_ref().map_or("@out", |out| out));
        let mut file = fs::OpenOptions::new().append(true).create(true).open(path).unwrap();
        file.write_all(line.as_bytes()).unwrap();
    }

    pub fn probe(number: isize) -> bool {
        if MUTANT.load(Ordering::Relaxed) == UNREAD {
            let given = env::var("GATE_MUTANT").ok().and_then(|text| text.parse().ok());
            MUTANT.store(given.unwrap_or(-1), Ordering::Relaxed);
        }
        let mutant = MUTANT.load(Ordering::Relaxed);
        let is_on = number == mutant;
        let is_news = || SEEN.try_with(|seen| seen.borrow_mut().insert(number)).unwrap_or(false);
        if (is_on || mutant < 0) && is_news() {
            record(if is_on { "mutant" } else { "probe" }, number);
        }
        is_on
    }
}
