//! Stands between a client and a server on loopback, and cuts their connections when told to.

use std::io::copy;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, Weak};
use std::thread::spawn;

type Connections = Mutex<Vec<Weak<[TcpStream; 2]>>>;

pub struct Relay {
    pub port: u16,
    connections: Arc<Connections>,
}

impl Relay {
    pub fn to(server_port: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a port");
        let relay =
            Self { port: listener.local_addr().expect("an address").port(), connections: Arc::default() };
        let connections = Arc::downgrade(&relay.connections);
        spawn(move || {
            for client in listener.incoming().flatten() {
                let Some(connections) = connections.upgrade() else { return };
                if let Ok(server) = TcpStream::connect(("127.0.0.1", server_port)) {
                    let ends = Arc::new([client, server]);
                    connections.lock().expect("no panic").push(Arc::downgrade(&ends));
                    pass(ends.clone(), 0, 1);
                    pass(ends, 1, 0);
                }
            }
        });
        relay
    }

    pub fn cut(&self) {
        self.connections
            .lock()
            .expect("no panic")
            .drain(..)
            .filter_map(|ends| ends.upgrade())
            .for_each(|ends| close(&ends));
    }
}

fn pass(ends: Arc<[TcpStream; 2]>, from: usize, to: usize) {
    let _ = ends[to].set_nodelay(true);
    spawn(move || {
        let _ = copy(&mut &ends[from], &mut &ends[to]);
        close(&ends);
    });
}

fn close(ends: &[TcpStream; 2]) {
    for end in ends {
        let _ = end.shutdown(Shutdown::Both);
    }
}
