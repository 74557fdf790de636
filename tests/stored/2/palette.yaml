light: {accent: "#12395b", page: "#fffdf7"}
dark: {accent: "#8fc1e3", text: "#ffffff"}
