// Give a component `tell(name, value)`, which reaches its handler on the server: see events.py.

const KEPT = 20; // events; far more than can be on their way at once

function telling(draw) {
  return ({ data: { inbox, ...data }, parentElement, setStateValue }) => {
    function tell(name, value) {
      const number = (window.semgraphTold = (window.semgraphTold ?? 0) + 1);
      parentElement.told = [...(parentElement.told ?? []), { inbox, number, name, value }].slice(-KEPT);
      setStateValue("events", parentElement.told);
    }
    return draw({ data, parentElement, tell });
  };
}

