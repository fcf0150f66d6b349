//! DXRuby's names and numbers for keys, buttons and cursors.

/// Defines each constant, and a list of them all with their names, from which the binding makes Ruby's.
#[macro_export]
macro_rules! named_constants {
    ($(#[$comment:meta])* $visibility:vis $list:ident: $type:ty; $($name:ident = $value:expr),* $(,)?) => {
        $(pub const $name: $type = $value;)*
        $(#[$comment])*
        $visibility const $list: &[(&str, $type)] = &[$((stringify!($name), $name)),*];
    };
}

named_constants! {
    /// DirectInput's scan codes, which name physical positions.
    pub KEY_CODES: u8;
    K_ESCAPE = 1, K_1 = 2, K_2 = 3, K_3 = 4, K_4 = 5, K_5 = 6, K_6 = 7, K_7 = 8, K_8 = 9, K_9 = 10, K_0 = 11,
    K_MINUS = 12, K_EQUALS = 13, K_BACK = 14, K_TAB = 15, K_Q = 16, K_W = 17, K_E = 18, K_R = 19, K_T = 20, K_Y = 21,
    K_U = 22, K_I = 23, K_O = 24, K_P = 25, K_LBRACKET = 26, K_RBRACKET = 27, K_RETURN = 28, K_LCONTROL = 29, K_A = 30,
    K_S = 31, K_D = 32, K_F = 33, K_G = 34, K_H = 35, K_J = 36, K_K = 37, K_L = 38, K_SEMICOLON = 39, K_APOSTROPHE = 40,
    K_GRAVE = 41, K_LSHIFT = 42, K_BACKSLASH = 43, K_Z = 44, K_X = 45, K_C = 46, K_V = 47, K_B = 48, K_N = 49, K_M = 50,
    K_COMMA = 51, K_PERIOD = 52, K_SLASH = 53, K_RSHIFT = 54, K_MULTIPLY = 55, K_LMENU = 56, K_SPACE = 57,
    K_CAPITAL = 58, K_F1 = 59, K_F2 = 60, K_F3 = 61, K_F4 = 62, K_F5 = 63, K_F6 = 64, K_F7 = 65, K_F8 = 66, K_F9 = 67,
    K_F10 = 68, K_NUMLOCK = 69, K_SCROLL = 70, K_NUMPAD7 = 71, K_NUMPAD8 = 72, K_NUMPAD9 = 73, K_SUBTRACT = 74,
    K_NUMPAD4 = 75, K_NUMPAD5 = 76, K_NUMPAD6 = 77, K_ADD = 78, K_NUMPAD1 = 79, K_NUMPAD2 = 80, K_NUMPAD3 = 81,
    K_NUMPAD0 = 82, K_DECIMAL = 83, K_OEM_102 = 86, K_F11 = 87, K_F12 = 88, K_F13 = 100, K_F14 = 101, K_F15 = 102,
    K_KANA = 112, K_ABNT_C1 = 115, K_CONVERT = 121, K_NOCONVERT = 123, K_YEN = 125, K_ABNT_C2 = 126,
    K_NUMPADEQUALS = 141, K_PREVTRACK = 144, K_AT = 145, K_COLON = 146, K_UNDERLINE = 147, K_KANJI = 148, K_STOP = 149,
    K_AX = 150, K_UNLABELED = 151, K_NEXTTRACK = 153, K_NUMPADENTER = 156, K_RCONTROL = 157, K_MUTE = 160,
    K_CALCULATOR = 161, K_PLAYPAUSE = 162, K_MEDIASTOP = 164, K_VOLUMEDOWN = 174, K_VOLUMEUP = 176, K_WEBHOME = 178,
    K_NUMPADCOMMA = 179, K_DIVIDE = 181, K_SYSRQ = 183, K_RMENU = 184, K_PAUSE = 197, K_HOME = 199, K_UP = 200,
    K_PRIOR = 201, K_LEFT = 203, K_RIGHT = 205, K_END = 207, K_DOWN = 208, K_NEXT = 209, K_INSERT = 210, K_DELETE = 211,
    K_LWIN = 219, K_RWIN = 220, K_APPS = 221, K_POWER = 222, K_SLEEP = 223, K_WAKE = 227, K_WEBSEARCH = 229,
    K_WEBFAVORITES = 230, K_WEBREFRESH = 231, K_WEBSTOP = 232, K_WEBFORWARD = 233, K_WEBBACK = 234, K_MYCOMPUTER = 235,
    K_MAIL = 236, K_MEDIASELECT = 237, K_BACKSPACE = K_BACK, K_NUMPADSTAR = K_MULTIPLY, K_LALT = K_LMENU,
    K_CAPSLOCK = K_CAPITAL, K_NUMPADMINUS = K_SUBTRACT, K_NUMPADPLUS = K_ADD, K_NUMPADPERIOD = K_DECIMAL,
    K_NUMPADSLASH = K_DIVIDE, K_RALT = K_RMENU, K_UPARROW = K_UP, K_PGUP = K_PRIOR, K_LEFTARROW = K_LEFT,
    K_RIGHTARROW = K_RIGHT, K_DOWNARROW = K_DOWN, K_PGDN = K_NEXT, K_CIRCUMFLEX = K_PREVTRACK,
}

named_constants! {
    /// Each stick and the hat is four buttons: left, right, up and down.
    pub PAD_CODES: u8;
    P_UP = 2, P_LEFT = 0, P_RIGHT = 1, P_DOWN = 3, P_BUTTON0 = 4, P_BUTTON1 = 5, P_BUTTON2 = 6, P_BUTTON3 = 7,
    P_BUTTON4 = 8, P_BUTTON5 = 9, P_BUTTON6 = 10, P_BUTTON7 = 11, P_BUTTON8 = 12, P_BUTTON9 = 13, P_BUTTON10 = 14,
    P_BUTTON11 = 15, P_BUTTON12 = 16, P_BUTTON13 = 17, P_BUTTON14 = 18, P_BUTTON15 = 19, P_D_UP = 22, P_D_LEFT = 20,
    P_D_RIGHT = 21, P_D_DOWN = 23, P_L_UP = P_UP, P_L_LEFT = P_LEFT, P_L_RIGHT = P_RIGHT, P_L_DOWN = P_DOWN,
    P_R_UP = 26, P_R_LEFT = 24, P_R_RIGHT = 25, P_R_DOWN = 27,
}

named_constants! {
    /// Left, right and middle.
    pub MOUSE_CODES: u8;
    M_LBUTTON = 0, M_RBUTTON = 1, M_MBUTTON = 2,
}

named_constants! {
    /// The numbers of Windows.
    pub CURSOR_CODES: i32;
    IDC_ARROW = 32512, IDC_IBEAM = 32513, IDC_WAIT = 32514, IDC_CROSS = 32515, IDC_UPARROW = 32516, IDC_SIZE = 32640,
    IDC_ICON = 32641, IDC_SIZENWSE = 32642, IDC_SIZENESW = 32643, IDC_SIZEWE = 32644, IDC_SIZENS = 32645,
    IDC_SIZEALL = 32646, IDC_NO = 32648, IDC_HAND = 32649, IDC_APPSTARTING = 32650, IDC_HELP = 32651,
}
