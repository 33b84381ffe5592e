//! Programs written against Tercio 0.1. Some are that release's examples, as they stood.

mod ferry;
mod hill;
mod numbers;
mod surface;

mod first_game {
    include!("first_game.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

mod own_loop {
    include!("own_loop.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

mod own_transport {
    include!("own_transport.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}
